const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"];

let windDown: (() => void) | undefined;

function onSignal(): void {
  const gently = windDown;
  windDown = undefined;
  if (gently) gently();
  else process.exit(130);
}

/** Makes Ctrl+C run the exit listeners, which a signal's default action would skip. */
export function exitOnInterrupt(): void {
  for (const signal of SIGNALS) process.off(signal, onSignal).on(signal, onSignal);
}

/** While `work` runs, the first Ctrl+C only calls `stop`. A second one ends the process. */
export async function stoppingGently<Result>(stop: () => void, work: () => Promise<Result>): Promise<Result> {
  exitOnInterrupt();
  windDown = stop;
  try {
    return await work();
  } finally {
    windDown = undefined;
  }
}
