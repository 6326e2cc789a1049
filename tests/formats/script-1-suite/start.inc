machine --crt
folder . from drive
folder D: from ../zip-layer-1/game.zip
run shell
mask /\d+:\d\d/
mask 70 25 11 1
