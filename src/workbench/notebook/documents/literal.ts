const WIDTH = 88;

/** Plain data as someone would type it in JavaScript: on one line where that fits. */
export function literal(value: unknown, indent = "", taken = 0): string {
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  const inner = `${indent}  `;
  const items = Array.isArray(value)
    ? value.map((item) => literal(item, inner))
    : Object.entries(value)
        .filter(([, field]) => field !== undefined)
        .map(([key, field]) => `${keyOf(key)}: ${literal(field, inner, key.length)}`);
  const [open, close] = Array.isArray(value) ? "[]" : "{}";
  const line = open + items.join(", ") + close;
  const fits = inner.length + taken + line.length <= WIDTH || items.length === 0;
  return fits ? line : `${open}\n${inner}${items.join(`,\n${inner}`)}\n${indent}${close}`;
}

/** Written plainly, `__proto__` would set the prototype, and the key would vanish. */
function keyOf(key: string): string {
  return key === "__proto__" ? '["__proto__"]' : /^[a-z_]\w*$/i.test(key) ? key : JSON.stringify(key);
}

/** Text that Markdown shows as it is. */
export function plainText(text: string): string {
  return text.replace(/[\\`*_[\]<>$#|~&]/g, "\\$&").replace(/\s+/g, " ");
}

/** SQL for a cell, where a value's `${` must not open an expression. */
export const plainSql = (sql: string): string => sql.replaceAll("${", () => "$' || '{");
