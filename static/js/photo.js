// The photo step: camera, file, drop or paste. The picture is shrunk here if the browser can read it.

import { ApiError, asMember, csrfToken } from "./api.js";
import { followJob } from "./photo-job.js";

const LONGEST_SIDE = 2400; // leaves a half-length portrait's face large enough to trace
const SMALL_ENOUGH = 1_000_000; // bytes
const NEARLY_WHITE = 240;

const form = document.querySelector("#photo-form");
const [video, problem, progress, file, sending, sources, openCamera, shutter] = [
  "video", ".error", "progress", "[type=file]", "#sending", "#sources", "#open-camera", "#shutter",
].map((selector) => form.querySelector(selector));

function complain(message) {
  problem.textContent = message;
  problem.hidden = !message;
}

/** The middle of a picture, as a JPEG. Null if the browser keeps its canvas from being read. */
async function asJpeg(picture, [fullWidth, fullHeight], [width, height] = [fullWidth, fullHeight]) {
  const scale = Math.min(1, LONGEST_SIDE / Math.max(width, height));
  const canvas = document.createElement("canvas");
  [canvas.width, canvas.height] = [Math.round(width * scale), Math.round(height * scale)];
  const pen = Object.assign(canvas.getContext("2d"), { fillStyle: "#fff", imageSmoothingQuality: "high" });
  pen.fillRect(0, 0, canvas.width, canvas.height);
  // Against fingerprinting, some browsers add faint noise, which does no harm, and some give stripes.
  if (pen.getImageData(0, 0, Math.min(8, canvas.width), 1).data.some((value) => value < NEARLY_WHITE)) return null;
  pen.drawImage(picture, (fullWidth - width) / 2, (fullHeight - height) / 2, width, height, 0, 0, canvas.width, canvas.height);
  return new Promise((done) => canvas.toBlob(done, "image/jpeg", 0.93));
}

async function shrink(photo) {
  if (photo.size <= SMALL_ENOUGH) return photo;
  try {
    const picture = await createImageBitmap(photo);
    return (await asJpeg(picture, [picture.width, picture.height])) ?? photo;
  } catch {
    return photo; // HEIC, say: the server reads more formats than browsers do
  }
}

// XMLHttpRequest, because fetch reports no progress.
const upload = (photo) =>
  new Promise((resolve, reject) => {
    const request = Object.assign(new XMLHttpRequest(), { responseType: "json" });
    request.upload.onprogress = ({ loaded, total }) => (progress.value = loaded / total);
    request.onerror = () => reject(new ApiError(0));
    request.onload = () =>
      request.status === 202 ? resolve(request.response) : reject(new ApiError(request.status, request.response?.errors));
    request.open("POST", form.dataset.api);
    request.setRequestHeader("X-CSRFToken", csrfToken());
    const body = new FormData();
    body.set("photo", photo, "photo");
    request.send(body);
  });

function showSending(busy) {
  sending.hidden = !busy;
  sources.hidden = busy;
  progress.value = 0;
  form.reset();
}

async function send(original) {
  if (!original || !sending.hidden) return;
  complain("");
  showSending(true);
  try {
    const photo = await shrink(original);
    if (photo.size > Number(form.dataset.maxBytes)) throw new Error(form.dataset.tooLarge);
    // A pushed entry would outlive this script: after a reload, Back would change only the address.
    history.replaceState(null, "", `${(await asMember(() => upload(photo))).id}/`);
    video.srcObject?.getTracks().forEach((track) => track.stop());
    followJob(photo);
  } catch (error) {
    complain(error.message);
    showSending(false);
  }
}

openCamera.hidden = !navigator.mediaDevices;
openCamera.addEventListener("click", async () => {
  try {
    video.srcObject = await navigator.mediaDevices.getUserMedia({ video: { facingMode: "user", height: { ideal: 1080 } } });
    await video.play();
  } catch {
    return complain(form.dataset.noCamera);
  }
  complain("");
  video.hidden = shutter.hidden = false;
  openCamera.hidden = true;
  shutter.focus();
});

shutter.addEventListener("click", async () => {
  // Only the square that the member saw: not whoever stands beside it.
  const side = Math.min(video.videoWidth, video.videoHeight);
  const seen = await asJpeg(video, [video.videoWidth, video.videoHeight], [side, side]);
  if (seen) send(seen);
  else complain(form.dataset.noCanvas);
});

file.addEventListener("change", () => send(file.files[0]));
addEventListener("paste", (event) => send(event.clipboardData.files[0]));
addEventListener("pageshow", (event) => event.persisted && location.reload());
for (const name of ["dragover", "dragleave", "drop"]) {
  addEventListener(name, (event) => {
    event.preventDefault();
    form.classList.toggle("dropping", name === "dragover");
    if (name === "drop") send(event.dataTransfer.files[0]);
  });
}
