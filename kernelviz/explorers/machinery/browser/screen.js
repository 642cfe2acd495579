// A picture on the page. This file knows nothing of Jupyter: the book loads it as a plain script.
/* exported element, Screen, Unpacker */

const SVG = "http://www.w3.org/2000/svg";

function element(tag, className, parent) {
  const made = parent.appendChild(document.createElement(tag));
  made.className = className;
  return made;
}

// Undoes the work of scene.Packer.
class Unpacker {
  texts = new Map();

  unpack(packed) {
    for (const [number, text] of Object.entries(packed.new)) this.texts.set(Number(number), text);
    const find = (numbers) => numbers.map((number) => this.texts.get(number));
    return { ...packed, new: null, parts: find(packed.parts), touches: find(packed.touches) };
  }
}

class Screen {
  constructor(parent) {
    this.frame = element("div", "kernelviz-screen", parent);
    this.picture = this.frame.appendChild(document.createElementNS(SVG, "svg"));
    this.picture.setAttribute("class", "kernelviz-picture");
    this.picture.setAttribute("role", "img");
    this.error = element("div", "kernelviz-error", this.frame);
    this.error.setAttribute("role", "alert");
    this.error.remove();
    this.parts = [];
    // Ids are shared by the whole page, and one that is defined in a hidden tab draws nothing.
    this.prefix = `k${Math.random().toString(36).slice(2)}`;
  }

  // Replace the parts that differ. An error lies over the last picture, which keeps its room.
  paint(scene) {
    if (scene.error) {
      this.error.textContent = scene.error;
      this.frame.append(this.error);
      return;
    }
    this.error.remove();
    this.size = scene.size;
    if (!this.parts.length) {
      this.picture.setAttribute("viewBox", `0 0 ${scene.size.join(" ")}`);
      this.frame.style.setProperty("--ratio", scene.size[0] / scene.size[1]);
    }
    const groups = this.picture.children;
    while (groups.length > scene.parts.length) this.picture.lastChild.remove();
    scene.parts.forEach((part, k) => {
      if (part === this.parts[k]) return;
      const group = groups[k] ?? this.picture.appendChild(document.createElementNS(SVG, "g"));
      group.ariaHidden = true;
      group.innerHTML = part.replace(/( id="|url\('#)k/g, `$1${this.prefix}`);
    });
    this.parts = scene.parts;
    this.picture.setAttribute("aria-label", scene.alt);
  }
}
