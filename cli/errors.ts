import {isInputError} from "../src/tables/input-error.js";

/** A full disk or a missing permission is the user's to mend too, and its message names the file. */
function isSystemError(error: unknown): error is Error {
  return error instanceof Error && "syscall" in error;
}

/** Prints a user's fault as one message. Anything else is Recount's fault, and keeps its stack trace. */
export async function reportingErrors(command: () => Promise<void>): Promise<void> {
  // A reader such as `head` may stop listening.
  process.stdout.on("error", (error: NodeJS.ErrnoException) => process.exit(error.code === "EPIPE" ? 0 : 1));
  try {
    await command();
  } catch (error) {
    if (!isInputError(error) && !isSystemError(error)) throw error;
    const isFull = "code" in error && error.code === "ENOSPC";
    console.error(`error: ${error.message}${isFull ? ". The disk is full: free some space, and run this again." : ""}`);
    process.exitCode = 1;
  }
}
