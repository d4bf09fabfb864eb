/** A chart of the population over recent steps, scaled from its minimum to its maximum. */
export function Curve({ populations, ...rest }: { populations: number[]; class?: string }) {
  const least = Math.min(...populations);
  const range = Math.max(...populations) - least;
  const heights = populations.map((population) => (range > 0 ? 95 - 90 * ((population - least) / range) : 50));
  const ends = heights.length > 1 ? heights : [50, 50];
  const points = ends
    .map((height, at) => `${((100 * at) / (ends.length - 1)).toFixed(2)},${height.toFixed(1)}`)
    .join(" ");
  return (
    <svg
      class={`curve ${rest.class ?? ""}`}
      viewBox="0 0 100 100"
      preserveAspectRatio="none"
      role="img"
      aria-label="Population curve"
    >
      <polygon points={`0,100 ${points} 100,100`} />
      <polyline points={points} />
    </svg>
  );
}
