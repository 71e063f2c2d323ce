import sys

read_line = sys.stdin.readline
