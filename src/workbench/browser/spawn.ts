/** A module worker, and a promise of the cause should it fail to load or die. */
export function spawn(url: string): {worker: Worker; died: Promise<string>} {
  const worker = new Worker(url, {type: "module"});
  const died = new Promise<string>((resolve) => {
    worker.addEventListener("error", ({message}) => resolve(message ?? "its code could not be loaded"));
  });
  return {worker, died};
}
