/** A fault that the user can mend. Its message says where and how, and is shown without a stack trace. */
export class InputError extends Error {
  override name = "InputError";
}

/** A mistake at one place in a project's entry, such as `design.factors`. The project file adds its line. */
export class EntryError extends InputError {
  constructor(
    readonly keys: readonly PropertyKey[],
    readonly problem: string,
  ) {
    super(`${keys.join(".")}: ${problem}.`);
  }
}

/** Goes by name, because an error that crosses from a worker loses its class. */
export function isInputError(error: unknown): error is InputError {
  return error instanceof Error && error.name === "InputError";
}

export function isEntryError(error: unknown): error is EntryError {
  return isInputError(error) && "keys" in error;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Quotes a user's value, cut short so that one long cell cannot bury the remedy. */
export function quoted(value: unknown): string {
  const text = String(value);
  return JSON.stringify(text.length > 60 ? `${text.slice(0, 57)}…` : text);
}

export function listed(names: readonly string[], most = 12): string {
  const rest = names.length - most;
  return names.slice(0, most).join(", ") + (rest > 0 ? ` and ${rest} more` : "");
}

export const withFullStop = (text: string): string => text.replace(/[^.?]$/, "$&.");
