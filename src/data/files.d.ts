/**
 * The address of each file in results.zip, by its name there. Framework follows only attachments that are named in
 * full, so staging writes this module for each project.
 */
export const FILES: Readonly<Record<string, string>>;

/** The address of the module that pdf-writer.js.ts bundles. */
export const PDF_WRITER: string;
