// Fetches the story ahead of the tap, since a share sheet opens only straight after one.

const form = document.querySelector("#share");
const [preview, error, send] = ["img", ".error", "#send"].map((selector) => form.querySelector(selector));
let file, drawing;

function say(message) {
  error.textContent = message;
  error.hidden = !message;
}

async function draw() {
  // The last picture goes at once: it may hold a portrait that was just unticked.
  drawing?.abort();
  const { signal } = (drawing = new AbortController());
  preview.hidden = send.disabled = true;
  URL.revokeObjectURL(preview.src);
  say("");
  try {
    const response = await fetch(`${form.action}?${new URLSearchParams(new FormData(form))}`, { signal });
    if (response.redirected) return location.reload(); // the login has ended, or a rating was taken back
    if (!response.ok) return say(response.status === 429 ? await response.text() : form.dataset.failed);
    file = new File([await response.blob()], "type.png", { type: "image/png" });
  } catch {
    return signal.aborted || say(form.dataset.failed);
  }
  preview.src = URL.createObjectURL(file);
  preview.hidden = send.disabled = false;
  send.hidden = !navigator.canShare?.({ files: [file] });
}

send.addEventListener("click", () =>
  navigator.share({ files: [file] }).catch(({ name }) => {
    if (!["AbortError", "InvalidStateError"].includes(name)) say(form.dataset.unshared); // closed, or tapped twice
  }),
);
form.addEventListener("change", draw);
draw();
