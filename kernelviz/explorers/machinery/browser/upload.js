// A button that sends a file to widgets.FileButton, a piece at a time.

const PIECE = 1_000_000; // bytes

function render({ model, el }) {
  const [button, input, status] = ["button", "input", "span"].map((tag) =>
    el.appendChild(document.createElement(tag)),
  );
  el.classList.add("kernelviz-upload");
  button.className = "jupyter-widgets jupyter-button widget-button";
  button.textContent = model.get("description");
  Object.assign(input, { type: "file", hidden: true });
  status.setAttribute("role", "status");
  let sending = null;

  function send(start) {
    const { name, content } = sending;
    const piece = content.slice(start, start + PIECE);
    status.textContent = `Sending ${name}: ${Math.floor((100 * start) / content.byteLength || 0)}%`;
    model.send({ name, start, size: content.byteLength }, undefined, [piece]);
    sending.expected = start + piece.byteLength;
  }

  button.onclick = () => input.click();
  input.onchange = async () => {
    const [file] = input.files;
    if (!file) return;
    const megabytes = (bytes) => `${Math.ceil(bytes / 1e6)} MB`;
    if (file.size > model.get("limit")) {
      status.textContent =
        `${file.name} was not read: it has ${megabytes(file.size)}, and the limit is ` +
        `${megabytes(model.get("limit"))}. Put it beside the notebook, and give its path.`;
    } else {
      sending = { name: file.name, content: await file.arrayBuffer() };
      send(0);
    }
    input.value = ""; // or choosing the same file again would be no change
  };
  model.on("msg:custom", ({ have }) => {
    if (have !== sending?.expected) return;
    if (have < sending.content.byteLength) send(have);
    else [sending, status.textContent] = [null, ""];
  });
}

export default { render };
