// Ways to sort n numbers. See plain.c.
const numbers = [75];
while (numbers.length < 5000) numbers.push((numbers[numbers.length - 1] * 75) % 65537);
const padded = numbers.map((x) => String(x).padStart(5, "0"));
const doubles = Float64Array.from(numbers);
const integers = Int32Array.from(numbers);

/** @type {Record<string, (n: number) => ArrayLike<number | string>>} */
const ways = {
  sort: (n) => numbers.slice(0, n).sort((a, b) => a - b),
  "sort-text": (n) => padded.slice(0, n).sort(),
  "sort-doubles": (n) => doubles.slice(0, n).sort(),
  "sort-integers": (n) => integers.slice(0, n).sort(),
};
for (let line = readline(); line; line = readline()) {
  const [way, size] = line.split(" ");
  console.log(Number(ways[way](Number(size))[size >> 1]));
}
