/** The pad's look, as a sheet that needs no `style-src` of its own. */

const CSS = `
:host { display: block; height: min(34rem, 85svh); container-type: size; color-scheme: inherit; }
:host([hidden]), [hidden] { display: none !important; }
* { box-sizing: border-box; margin: 0; }
:focus-visible { outline: 2px solid var(--accent); outline-offset: 2px; }
[data-tone="good"] { color: light-dark(#0b7048, #55d6a0); }
[data-tone="fair"] { color: light-dark(#8a5600, #f2be5c); }
[data-tone="bad"] { color: light-dark(#b9233c, #ff8e9c); }

#frame {
  --colour: var(--gesture-colour, #4f46e5);
  --accent: var(--colour);
  --ground: light-dark(#ffffff, #171a26);
  --line: light-dark(#d5d9e8, #343a52);
  --muted: light-dark(#585e78, #a1a7c0);
  display: grid;
  /* The prompt's row is fixed, so that the pad stays put under a finger. */
  grid-template: "prompt" 7rem "progress" auto "area" minmax(0, 1fr) "controls" auto / 100%;
  height: 100%;
}
/* Any colour is kept dark enough for a light page, and light enough for a dark one. */
@supports (color: oklch(from red min(l, 0.5) c h)) {
  #frame {
    --accent: light-dark(
      oklch(from var(--colour) min(l, 0.5) c h),
      oklch(from var(--colour) max(l, 0.76) min(c, 0.13) h)
    );
  }
}

#prompt { grid-area: prompt; overflow-y: auto; }
#title { font-size: 1.25rem; line-height: 1.4; letter-spacing: -0.01em; }
#message { color: var(--muted); font-size: 0.875rem; line-height: 1.35; }

button {
  min-height: 2.75rem;
  padding-inline: 1.1rem;
  border: 1px solid var(--line);
  border-radius: 0.7rem;
  background: none;
  color: inherit;
  font: inherit;
  font-size: 0.9375rem;
  font-weight: 600;
  white-space: nowrap;
  cursor: pointer;
}
button[aria-disabled="true"] { cursor: default; }
#controls { grid-area: controls; display: flex; justify-content: end; gap: 0.5rem; padding-top: 0.6rem; }
#controls [aria-disabled="true"] { opacity: 0.45; }
.main { border-color: var(--accent); background: var(--accent); color: var(--ground); }
.plain { margin-right: auto; padding: 0; border: 0; color: var(--accent); font-size: 0.875rem; }

#progress { grid-area: progress; display: flex; flex-wrap: wrap; align-items: center; justify-content: space-between; padding-bottom: 0.6rem; }
#meter { font-size: 0.8125rem; font-weight: 600; white-space: nowrap; }
#samples { display: flex; gap: 0.25rem; }
#samples button { width: 2.25rem; min-height: 2.25rem; padding: 0; border-width: 2px; border-radius: 50%; color: var(--muted); }
#samples [data-state="drawn"] { border-color: var(--accent); background: var(--accent); color: var(--ground); }
#samples [data-state="next"] { border-color: var(--accent); color: var(--accent); }
#samples [data-state="redo"] { border: 2px dashed light-dark(#b9233c, #ff8e9c); }

#area { grid-area: area; position: relative; border: 1px solid var(--line); border-radius: 0.8rem; }
canvas {
  position: absolute;
  width: 100%;
  height: 100%;
  border-radius: inherit;
  background: radial-gradient(var(--line) 1.2px, transparent 1.4px) center / 22px 22px;
  color: var(--accent);
  cursor: crosshair;
  touch-action: none;
}
[aria-busy="true"] canvas { opacity: 0.4; cursor: wait; }
#hint, #pause { position: absolute; pointer-events: none; }
#hint { inset: auto 1rem 0.9rem; color: var(--muted); font-size: 0.8125rem; text-align: center; }
.waiting #hint { bottom: 45%; color: inherit; font-size: 1.25rem; font-weight: 600; }
#pause { inset: auto 0.6rem 0.35rem; height: 0.3rem; border-radius: 1rem; background: var(--accent); transform: scaleX(0); transform-origin: left; }
#sensors { position: absolute; inset: 0.3rem 0.3rem auto auto; display: flex; gap: 0.2rem; }
#sensors button { min-height: 2rem; padding-inline: 0.6rem; background: var(--ground); color: var(--muted); font-size: 0.75rem; }
#sensors [aria-pressed="true"] { border-color: var(--accent); color: var(--accent); }

@container (min-width: 30rem) {
  #frame { grid-template-rows: 5rem auto minmax(0, 1fr) auto; }
}
/* A phone on its side. */
@container (min-width: 30rem) and (max-height: 22rem) {
  #frame {
    grid-template: "prompt area" minmax(0, 1fr) "progress area" auto "controls area" auto / 15rem minmax(0, 1fr);
    column-gap: 0.75rem;
  }
  #progress { padding: 0; }
  #meter { flex-basis: 100%; font-size: 0.75rem; }
  #controls button:not(.plain) { padding-inline: 0.7rem; }
}
@media (forced-colors: active) {
  #pause, #samples [data-state="drawn"] { forced-color-adjust: none; background: Highlight; }
}
`;

export function styleSheet() {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(CSS);
  return sheet;
}
