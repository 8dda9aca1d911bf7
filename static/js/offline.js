addEventListener("online", () => location.reload());
document.querySelector("button").addEventListener("click", () => location.reload());
