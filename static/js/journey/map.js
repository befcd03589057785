import "../board/second-tap.js";

// The Back button brings the map as it was, without the stars that were won since.
window.addEventListener("pageshow", ({ persisted }) => {
  const [arrival] = performance.getEntriesByType("navigation");
  const isStored =
    arrival instanceof PerformanceNavigationTiming && arrival.type === "back_forward";
  if (persisted || isStored) location.reload();
});
