const UNITS = { day: 86_400, hour: 3_600, minute: 60, second: 1 };
const LOOK_AGAIN = 30; // seconds after the round, by when a match is likely to be there

const countdown = document.querySelector(".countdown");

function show(due) {
  let left = Math.ceil((due - Date.now()) / 1000);
  if (left <= 0) return (countdown.textContent = countdown.dataset.due);
  const parts = Object.entries(UNITS).map(([unit, seconds]) => {
    const amount = Math.floor(left / seconds);
    left %= seconds;
    return amount && amount.toLocaleString(document.documentElement.lang, { style: "unit", unit, unitDisplay: "long" });
  });
  const first = parts.findIndex(Boolean);
  countdown.textContent = parts.slice(first, first + 2).filter(Boolean).join(", ");
}

if (countdown) {
  const due = Date.parse(document.querySelector("time").dateTime);
  const refreshAt = Math.max(due, Date.now()) + LOOK_AGAIN * 1000;
  show(due);
  setInterval(() => (Date.now() > refreshAt && navigator.onLine ? location.reload() : show(due)), 1000);
}
