const tokens = require("fs").readFileSync(0, "utf8").split(/\s+/);

// Replace this with your solution. It prints the sum of the numbers it reads.
const numbers = tokens.filter((token) => /^-?\d+$/.test(token)).map(BigInt);
console.log(String(numbers.reduce((sum, number) => sum + number, 0n)));
