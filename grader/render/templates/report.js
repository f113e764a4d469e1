// Sorts and filters the list of students, and keeps only its first rows in the document.
const PAGE = 500;
document.documentElement.classList.add("scripted", "loading");

addEventListener("DOMContentLoaded", () => {
  const [list, search, status, more, everyone] =
    ["list", "search", "status", "more", "everyone"].map((id) => document.getElementById(id));
  const headers = [...list.tHead.rows[0].cells];
  const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
  const byName = [...list.tBodies[0].rows];
  const names = new Map(byName.map((row) => [row, folded(row.cells[0].textContent)]));
  let rows = byName;
  let limit = PAGE;
  let group = null;

  function show() {
    const wanted = folded(search.value.trim());
    const matching = rows.filter((row) => names.get(row).includes(wanted)
      && (!group || row.dataset.groups.split(" ").includes(group.dataset.group)));
    const body = document.createElement("tbody");
    list.tBodies[0].replaceWith(body);
    for (const row of matching.slice(0, limit)) body.append(row);
    status.textContent = `Showing ${body.rows.length} of ${matching.length}`
      + (group ? ` with ${group.dataset.label}.` : ".");
    more.hidden = matching.length <= limit;
    everyone.hidden = !group;
  }

  function sort(header) {
    const column = headers.indexOf(header);
    const sign = header.getAttribute("aria-sort") === "ascending" ? -1 : 1;
    for (const other of headers) other.removeAttribute("aria-sort");
    header.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
    // Work that has no score yet comes last in both directions.
    rows = byName
      .map((row, place) => [column ? parseFloat(row.cells[column].textContent) : place, row])
      .sort(([a], [b]) => isNaN(a) - isNaN(b) || sign * (a - b) || 0)
      .map(([, row]) => row);
  }

  addEventListener("click", (event) => {
    const button = event.target.closest("button");
    if (!button) return;
    limit = button === more ? limit + PAGE : PAGE;
    if (button === everyone) group = null;
    if (button.closest("th")) sort(button.closest("th"));
    if (button.dataset.group) {
      group = button;
      search.value = "";
    }
    show();
    if (button === group) document.getElementById("students").scrollIntoView();
  });
  search.addEventListener("input", show);
  show();
  document.documentElement.classList.remove("loading");
});
