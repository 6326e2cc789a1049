@echo off
echo SOUND=ON>CAVES.CFG
echo You are in a cave.
pause
pause
pause
echo 100>CAVES.HS
pause
