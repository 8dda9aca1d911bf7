// Keeps the choices within their limits as they are made. The server checks them again.

for (const group of document.querySelectorAll("[data-most]")) {
  const boxes = [...group.querySelectorAll("input")];
  const limit = () => {
    const full = boxes.filter((box) => box.checked).length >= Number(group.dataset.most);
    for (const box of boxes) box.disabled = full && !box.checked;
  };
  group.addEventListener("change", limit);
  addEventListener("pageshow", limit);
}

// "Open to any" stands in for the other choices.
const wishes = [...document.querySelectorAll("[name=looking_for]")];
for (const box of wishes) {
  box.addEventListener("change", () => {
    for (const other of wishes) if (other !== box && [box.value, other.value].includes("any")) other.checked = false;
  });
}
