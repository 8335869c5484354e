export default {
  version: 1,
  name: "Lab 3: arrays",
  cases: [
    // The whole program, with its input and output.
    { name: "main prints the largest", points: 2, input: "3\n4\n9\n2\n", output: "9\n" },

    // One call. An array is put in memory, and passed by its address.
    { name: "max of three", points: 2, call: "max", args: [[5, 8, 1], 3], returns: 8 },

    // Many calls, each compared with a function of yours.
    {
      name: "max of any array",
      points: 6,
      call: "max",
      generate(random) {
        const items = random.list(1, 20, () => random.int(-100, 100));
        return [items, items.length];
      },
      reference: (items) => Math.max(...items),
    },
  ],
};
