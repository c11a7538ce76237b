// Ends the sandbox while it is starting.
process.exit(3);
