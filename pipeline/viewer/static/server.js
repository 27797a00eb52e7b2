// Asks the server how the build is doing. This goes on while the server is away, since it may be started again.

import { getJson } from "./download.js";

const POLL_MILLISECONDS = 150;
const RETRY_MILLISECONDS = 1000;

/** The first word of the commands that the page gives. */
export let program = null;

/**
 * `onBuild` gets the contents after each build, and whether any file has changed.
 * `onStatus` gets each status, which is null while the server does not answer.
 */
export async function followBuilds(onBuild, onStatus) {
  for (let seen = {}; ; ) {
    const status = await getJson("/status").catch(() => null);
    program = status?.program ?? program;
    const isNew = status && !status.building && (status.run !== seen.run || status.builds !== seen.builds);
    const contents = isNew && (await getJson("/contents").catch(() => null));
    if (contents) {
      await onBuild(contents, status.run !== seen.run || status.generation !== seen.generation);
      seen = status;
    }
    onStatus(status);
    await new Promise((resume) => setTimeout(resume, status ? POLL_MILLISECONDS : RETRY_MILLISECONDS));
  }
}
