@echo off
echo Hello, visitor.
pause
