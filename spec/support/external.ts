/** Runs the body of a script in spec/external, and ends the process with its verdict. */
export function main(body: () => Promise<void>) {
  body().then(
    () => process.exit(0),
    (error) => {
      console.error(error);
      process.exit(1);
    },
  );
}
