const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"];

let callers = 0;
let windDown: (() => void) | undefined;

function onSignal(): void {
  const gently = windDown;
  windDown = undefined;
  if (gently) gently();
  else process.exit(130);
}

/**
 * Makes Ctrl+C run the exit listeners, which a signal's default action would skip. Call the result as soon as none is
 * needed: a listener, unlike the default action, cannot interrupt a long computation.
 */
export function exitOnInterrupt(): () => void {
  if (callers++ === 0) for (const signal of SIGNALS) process.on(signal, onSignal);
  return () => {
    if (--callers === 0) for (const signal of SIGNALS) process.off(signal, onSignal);
  };
}

/** For commands. While `work` runs, the first Ctrl+C only calls `stop`. A second one ends the process. */
export async function stoppingGently<Result>(stop: () => void, work: () => Promise<Result>): Promise<Result> {
  const release = exitOnInterrupt();
  windDown = stop;
  try {
    return await work();
  } finally {
    windDown = undefined;
    release();
    // The library that locks the store leaves its listeners behind.
    if (callers === 0) for (const signal of SIGNALS) process.removeAllListeners(signal);
  }
}
