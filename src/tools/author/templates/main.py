import sys


def main() -> None:
    tokens: list[str] = sys.stdin.read().split()

    # Replace this with your solution. It prints the sum of the numbers it reads.
    print(sum(int(token) for token in tokens if token.removeprefix("-").isdecimal()))


main()
