// Move one slider through `count` positions. Gives the milliseconds from each move to new pixels.
async (output, [index, count]) => {
  const slider = output.querySelectorAll(".noUi-target")[index].noUiSlider;
  const { range, step } = slider.options;
  const steps = Math.round((range.max - range.min) / step);
  const spread = (_, k) => Math.round(((k + 0.5) * (steps + 1)) / count - 0.5);
  const positions = new Set(Array.from({ length: count }, spread));
  const picture = () => output.querySelector("img");
  const source = () => picture().getAttribute("src"); // `.src` would parse it as a URL
  const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
  const painted = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));

  output.scrollIntoView({ block: "center" });
  await pause(300);
  const times = [];
  for (const position of positions) {
    const value = range.min + position * step;
    if (Math.abs(value - Number(slider.get())) < step / 2) continue;
    const before = source();
    let watcher;
    const changed = new Promise((resolve) => {
      watcher = new MutationObserver(() => picture() && source() !== before && resolve(true));
      watcher.observe(output, { subtree: true, childList: true, attributeFilter: ["src"] });
    });
    const start = performance.now();
    slider.set(value);
    if (await Promise.race([changed, pause(5000)])) {
      if (!picture().complete) await picture().decode();
      await painted();
      times.push(performance.now() - start);
    }
    watcher.disconnect();
    await pause(60 + 17 * Math.random()); // so that moves do not keep time with the screen
  }
  return times;
}
