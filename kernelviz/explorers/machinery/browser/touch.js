// What lies over a picture and answers the pointer and the keys. Each tells a Line what happened.
/* global element */
/* exported clamp, Touches, nearest, ARROWS */

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const REACH = 25; // how far from a point a click may fall, in the figure's pixels

const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
const distance = ([x, y], [u, v]) => Math.hypot(x - u, y - v);
const inside = ([x, y], [left, top, right, bottom]) =>
  left - 1 <= x && x <= right + 1 && top - 1 <= y && y <= bottom + 1;

// The index of the item that is least far away, or -1 if all are infinitely far.
function nearest(items, far) {
  let [best, least] = [-1, Infinity];
  items.forEach((item, k) => {
    if (far(item) < least) [best, least] = [k, far(item)];
  });
  return best;
}

class Touch {
  constructor(screen, line, className, role) {
    Object.assign(this, { screen, line, node: element("div", className, screen.frame) });
    this.node.tabIndex = 0;
    this.node.setAttribute("role", role);
  }

  on(type, listener) {
    this.node.addEventListener(type, listener);
  }

  update(about) {
    this.about = about;
    this.node.setAttribute("aria-label", about.label);
  }

  // Where an event happened, in the figure's pixels.
  where(event) {
    const box = this.screen.picture.getBoundingClientRect();
    const scale = this.screen.size[0] / box.width;
    return [(event.clientX - box.left) * scale, (event.clientY - box.top) * scale];
  }

  put(node, [x, y, right, bottom]) {
    const [width, height] = this.screen.size;
    Object.assign(node.style, { left: `${(100 * x) / width}%`, top: `${(100 * y) / height}%` });
    if (right === undefined) return;
    node.style.width = `${(100 * (right - x)) / width}%`;
    node.style.height = `${(100 * (bottom - y)) / height}%`;
  }

  // Rings at these places, and no others of this touch's.
  mark(places) {
    for (const ring of this.rings ?? []) ring.remove();
    this.rings = places.map(() => element("div", "kernelviz-mark", this.screen.frame));
    this.rings.forEach((ring, k) => this.put(ring, places[k]));
  }

  remove() {
    this.mark([]);
    this.node.remove();
  }
}

class Handle extends Touch {
  constructor(screen, line) {
    super(screen, line, "kernelviz-handle", "slider");
    this.on("pointerdown", (event) => {
      if (event.button) return;
      event.preventDefault();
      this.node.focus({ preventScroll: true });
      this.node.setPointerCapture(event.pointerId);
      const [x, y] = this.where(event);
      // The tracks stay as they were grasped, or they would run from under the pointer.
      this.grasp = { about: this.about, offset: [this.place[0] - x, this.place[1] - y] };
    });
    this.on("pointermove", (event) => this.grasp && this.drag(this.where(event)));
    this.on("lostpointercapture", () => {
      this.grasp = null;
      line.release();
      this.update(this.about);
    });
    this.on("keydown", (event) => this.press(event));
    for (const type of ["focus", "pointerenter"]) this.on(type, () => line.attend(this));
    for (const type of ["blur", "pointerleave"]) this.on(type, () => line.attend(null, this));
  }

  get tracks() {
    return (this.grasp?.about ?? this.about).tracks;
  }

  index(track) {
    const value = this.line.number(track);
    return nearest(track.stops, (stop) => Math.abs(stop - value));
  }

  drag([x, y]) {
    const { about, offset } = this.grasp;
    const to = [x + offset[0], y + offset[1]];
    const far = (place) => (inside(place, about.box) ? 0 : 1e4) + distance(place, to);
    this.line.drag(about.tracks.map((track) => [track, track.stops[nearest(track.places, far)]]));
    this.update(this.about);
  }

  press(event) {
    const ends = { Home: [-Infinity, 0], End: [Infinity, 0] };
    const [across, down] = ARROWS[event.key] ?? ends[event.key] ?? [];
    if (across === undefined) return;
    event.preventDefault();
    const track = this.tracks.at(across ? 0 : -1);
    const from = this.index(track);
    const step = (across || -down) * (event.shiftKey ? 10 : 1);
    let to = clamp(from + step, 0, track.stops.length - 1);
    const seen = (k) => inside(track.places[k], this.about.box);
    while (seen(from) && !seen(to)) to -= Math.sign(step);
    this.line.drag([[track, track.stops[to]]]);
    this.line.release();
    this.update(this.about);
  }

  // The ring goes where the reader has put it, which may be ahead of the picture.
  update(about) {
    super.update(about);
    const { place, box, tracks } = this.grasp?.about ?? about;
    let [x, y] = place;
    for (const track of tracks.filter((track) => this.line.number(track) !== track.value)) {
      const moved = track.places[this.index(track)];
      [x, y] = [x + moved[0] - place[0], y + moved[1] - place[1]];
    }
    this.place = [clamp(x, box[0], box[2]), clamp(y, box[1], box[3])];
    this.put(this.node, this.place);
    const [{ places, stops }] = tracks;
    const k = this.index(tracks[0]);
    const [from, to] = [places[k - 1] ?? places[k], places[k + 1] ?? places[k]];
    this.node.style.rotate = `${Math.atan2(to[1] - from[1], to[0] - from[0])}rad`;
    this.node.classList.toggle("kernelviz-free", tracks.length > 1);
    const numbers = tracks.map((track) => Number(this.line.number(track).toPrecision(4)));
    const aria = { now: numbers[0], min: stops[0], max: stops.at(-1), text: numbers.join(", ") };
    for (const name in aria) this.node.setAttribute(`aria-value${name}`, aria[name]);
    this.node.title = about.label;
  }
}

// A panel with a cursor, which the pointer or the arrow keys move.
class Panel extends Touch {
  constructor(screen, line, className) {
    super(screen, line, className, "application");
    for (const type of ["pointermove", "pointerdown"]) {
      this.on(type, (event) => this.go(this.under(this.where(event))));
    }
    this.on("pointerleave", (event) => event.pointerType === "touch" || this.go(null));
    this.on("blur", () => this.go(null));
    this.on("keydown", (event) => {
      if (!ARROWS[event.key]) return;
      event.preventDefault();
      this.go(this.beside(ARROWS[event.key], event.shiftKey ? 10 : 1));
    });
  }

  update(about) {
    super.update(about);
    this.put(this.node, about.box);
    this.go(this.cursor ?? null);
  }
}

class Picks extends Panel {
  constructor(screen, line) {
    super(screen, line, "kernelviz-picks");
    const toggle = () => this.cursor !== null && line.toggle(this.about.control, this.cursor);
    this.on("click", toggle);
    this.on("keydown", (event) => {
      if (![" ", "Enter"].includes(event.key)) return;
      event.preventDefault();
      toggle();
    });
  }

  under(at) {
    const k = nearest(this.about.places, (place) => distance(place, at));
    return k >= 0 && distance(this.about.places[k], at) < REACH ? k : null;
  }

  beside([across, down]) {
    const { places, box } = this.about;
    if (this.cursor === null) return places.findIndex((place) => inside(place, box));
    const [x, y] = places[this.cursor];
    const ahead = ([u, v]) => (u - x) * across + (v - y) * down > 0 && inside([u, v], box);
    const k = nearest(places, (place) => (ahead(place) ? distance(place, [x, y]) : Infinity));
    return k < 0 ? this.cursor : k;
  }

  go(cursor) {
    const place = this.about.places[cursor];
    this.cursor = place ? cursor : null;
    this.mark(place ? [place] : []);
  }
}

class Cells extends Panel {
  constructor(screen, line) {
    super(screen, line, "kernelviz-cells");
    this.cell = element("div", "kernelviz-cell", this.node);
    this.tip = element("div", "kernelviz-tip", this.node);
    this.tip.setAttribute("role", "status");
  }

  within([row, column]) {
    const [rows, columns] = this.about.cells;
    return [clamp(Math.floor(row), 0, rows - 1), clamp(Math.floor(column), 0, columns - 1)];
  }

  under([x, y]) {
    const [[left, top, right, bottom], [rows, columns]] = [this.about.box, this.about.cells];
    return [(rows * (y - top)) / (bottom - top), (columns * (x - left)) / (right - left)];
  }

  beside([across, down], steps) {
    return this.cursor ? [this.cursor[0] + steps * down, this.cursor[1] + steps * across] : [0, 0];
  }

  go(cursor) {
    const before = this.cursor;
    this.cursor = cursor && this.within(cursor);
    if (!cursor) this.answer({});
    else if (`${before}` !== `${this.cursor}`) this.line.point(this);
  }

  answer({ cell, words, marks }) {
    const shown = Boolean(this.cursor && words);
    this.tip.textContent = shown ? words : "";
    this.cell.hidden = !shown;
    this.mark(shown ? marks : []);
    if (!shown) return;
    const [height, width] = this.about.cells.map((count) => 100 / count);
    const [top, left] = [(cell[0] + 0.5) * height, (cell[1] + 0.5) * width];
    this.cell.style.cssText = `top:${top}%;left:${left}%;width:${width}%;height:${height}%`;
  }
}

// All of them, on one screen.
class Touches {
  open = new Map();

  constructor(screen, line) {
    Object.assign(this, { screen, line });
  }

  show(texts) {
    const kinds = { handle: Handle, picks: Picks, cells: Cells };
    const abouts = new Map(texts.map((text) => JSON.parse(text)).map((a) => [a.kind + a.id, a]));
    for (const [key, touch] of this.open) {
      if (abouts.has(key) || touch.grasp) continue;
      touch.remove();
      this.open.delete(key);
    }
    for (const [key, about] of abouts) {
      if (!this.open.has(key)) this.open.set(key, new kinds[about.kind](this.screen, this.line));
      this.open.get(key).update(about);
    }
  }
}
