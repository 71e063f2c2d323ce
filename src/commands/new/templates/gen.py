# Run as `gen SEED SIZE`, with SIZE from 1 to 100. Prints one valid input, which should be the
# same for the same arguments, and small for a small SIZE.

import random
import sys

random.seed(int(sys.argv[1]))
size: int = int(sys.argv[2])

n: int = random.randint(1, size)
print(n)
