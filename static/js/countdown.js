const UNITS = { day: 86_400, hour: 3_600, minute: 60, second: 1 };

function show() {
  const countdown = document.querySelector(".countdown"); // the page may have been drawn afresh
  if (!countdown) return;
  const due = Date.parse(countdown.dataset.until);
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

show();
setInterval(show, 1000);
