// Note, in `window.seen`, when the reader acts and when a new picture in `output` has been painted.
(output) => {
  window.watching?.abort();
  const { signal } = (window.watching = new AbortController());
  const seen = (window.seen = { acts: [], pictures: [] });
  for (const type of ["keydown", "pointerup"]) {
    addEventListener(type, (event) => seen.acts.push(event.timeStamp), { capture: true, signal });
  }
  const frame = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  let waiting = false;
  const watcher = new MutationObserver(async (changes) => {
    const image = changes.flatMap((c) => [...c.addedNodes]).find((n) => n.querySelector?.("img"));
    const patched = changes.some((change) => change.target.closest?.(".kernelviz-picture"));
    if (waiting || !(image || patched)) return;
    waiting = true;
    await image?.querySelector("img").decode().catch(() => {});
    requestAnimationFrame(() => (waiting = false));
    await frame();
    seen.pictures.push(performance.now());
  });
  watcher.observe(output, { subtree: true, childList: true });
  signal.onabort = () => watcher.disconnect();
};
