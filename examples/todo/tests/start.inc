# Starts the program, and keeps its clock out of the snapshots.
file TODO.COM from ../build/TODO.COM
run TODO.COM
symbols ../build/todo.lst
mask /\d\d:\d\d:\d\d/
wait "Esc leaves"
wait-quiet
