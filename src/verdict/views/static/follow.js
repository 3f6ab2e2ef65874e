// Reloads the page when what it shows has moved on, unless someone is filling in a form.
const { followUrl, followState } = document.querySelector("[data-follow-url]").dataset;

setInterval(async () => {
  if (document.hidden || document.activeElement.matches("input, select, textarea")) return;
  const reply = await fetch(followUrl).catch(() => null);
  if (reply?.ok && (await reply.text()) !== followState) location.reload();
}, 1000);
