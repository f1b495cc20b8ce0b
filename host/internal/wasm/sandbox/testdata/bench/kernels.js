// The kernels of kernels.c again. Each line of input names one, and gives its size.

/** @type {(n: number) => number} */
const fibonacci = (n) => (n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2));

/** @type {Record<string, (size: number) => number>} */
const kernels = {
  recursion: fibonacci,

  sieve(size) {
    const composite = new Uint8Array(1 << size);
    let primes = 0;
    for (let i = 2; i < composite.length; i++) {
      if (composite[i]) continue;
      primes++;
      for (let multiple = 2 * i; multiple < composite.length; multiple += i) composite[multiple] = 1;
    }
    return primes;
  },

  matrix(n) {
    const a = Array.from({ length: n * n }, (_, i) => (i % 7) + 0.5);
    const b = Array.from({ length: n * n }, (_, i) => (i % 5) - 1.25);
    const product = [];
    for (let row = 0; row < n; row++) {
      for (let column = 0; column < n; column++) {
        let sum = 0;
        for (let k = 0; k < n; k++) sum += a[row * n + k] * b[k * n + column];
        product.push(sum);
      }
    }
    return Math.trunc(product[(n * n) / 2]);
  },

  playouts(size) {
    let state = 1;
    let won = 0;
    for (let game = 0; game < size * 30; game++) {
      const players = [1, 2, 3, 4, 5, 6, 7, 8, 9];
      let pot = 0;
      while (players.length > 2) {
        const votes = players.map(() => 0);
        for (const smartness of players) {
          state = (state * 75) % 65537;
          votes[state % players.length]++;
          pot += smartness;
        }
        players.splice(votes.indexOf(Math.max(...votes)), 1);
      }
      if (players.includes(5)) won += pot;
    }
    return won;
  },
};

for (let line = readline(); line !== null; line = readline()) {
  const [name, size] = line.split(" ");
  console.log(kernels[name](Number(size)));
}
