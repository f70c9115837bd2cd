/** A regular expression's source that matches this text and nothing else. Node 20 has no `RegExp.escape`. */
export const literally = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
