#include <stdio.h>

int main(void) {
    /* Replace this with your solution. It prints the sum of the numbers it reads. */
    long long sum = 0;
    for (long long number; scanf("%lld", &number) == 1;) sum += number;
    printf("%lld\n", sum);
    return 0;
}
