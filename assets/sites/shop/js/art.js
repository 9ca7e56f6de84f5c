// Product illustrations, each on a 160 by 120 canvas with the hue of its backdrop.

/** @type {Record<string, { hue: number, shapes: string }>} */
const illustrations = {
  "red-hat": {
    hue: 8,
    shapes: `
      <circle cx="80" cy="22" r="11" fill="#fffdf7"/>
      <path d="M71 28a11 11 0 0 0 19-10c-2 8-10 12-19 10Z" fill="#e2cfc0"/>
      <path d="M46 80c-2-30 12-50 34-50s36 20 34 50Z" fill="#dc3f38"/>
      <path d="M88 31c18 4 28 23 26 49h-14c2-20-2-38-12-49Z" fill="#c3302d"/>
      <path d="m51 62 6-6 6 6 6-6 5.5 6 5.5-6 5.5 6 5.5-6 6 6 6-6 6 6" stroke="#f6ece0" stroke-width="3"/>
      <rect x="41" y="74" width="78" height="27" rx="8" fill="#b52a29"/>
      <path d="M50 80v15m8-15v15m8-15v15m8-15v15m8-15v15m8-15v15m20-15v15" stroke="#96201f" stroke-width="2"/>
      <rect x="94" y="82" width="12" height="11" rx="2" fill="#e9c48f"/>`,
  },
  binoculars: {
    hue: 165,
    shapes: `
      <path d="M49 21h19v15H49Zm43 0h19v15H92Z" fill="#27343a" stroke="#27343a" stroke-width="4"/>
      <path d="M68 42h24v24H68Z" fill="#27343a"/>
      <rect x="73" y="32" width="14" height="17" rx="3" fill="#d9a441"/>
      <path d="M77 36v9m6-9v9" stroke="#a87820" stroke-width="2"/>
      <path d="M44 41q1-8 9-8h11q8 0 8 8l3 40H31Zm72 0q-1-8-9-8H96q-8 0-8 8l-3 40h44Z" fill="#3f8571"/>
      <path d="m51 41-4 14m49-14-1 14" stroke="#74b5a1" stroke-width="3"/>
      <circle cx="53" cy="81" r="19" fill="#4d9fc4" stroke="#27343a" stroke-width="6"/>
      <circle cx="107" cy="81" r="19" fill="#4d9fc4" stroke="#27343a" stroke-width="6"/>
      <circle cx="55" cy="83" r="9" fill="#2f739c"/>
      <circle cx="109" cy="83" r="9" fill="#2f739c"/>
      <path d="M42 80a11 11 0 0 1 10-10m44 10a11 11 0 0 1 10-10" stroke="#d8f2fb" stroke-width="3"/>`,
  },
  "rain-jacket": {
    hue: 205,
    shapes: `
      <path d="M62 37q-13 3-17 15L34 89l13 4 12-29Zm36 0q13 3 17 15l11 37-13 4-12-29Z" fill="#e3a11c"/>
      <path d="M58 39q22-9 44 0l4 61q-26 5-52 0Z" fill="#f7bf34"/>
      <path d="M62 36c-2-31 38-31 36 0L80 48Z" fill="#e3a11c"/>
      <path d="M69 33c0-17 22-17 22 0L80 43Z" fill="#5c4616"/>
      <path d="M80 48v53M61 78h12m14 0h12" stroke="#b87d10" stroke-width="2.5"/>
      <path d="M73 45v12m14-12v12" stroke="#fff6dd" stroke-width="2"/>
      <path d="m32 28-3 8m15-21-3 8m85 4-3 8m13 12-3 8" stroke="#6fb1dc" stroke-width="3"/>`,
  },
  "field-guide": {
    hue: 40,
    shapes: `
      <rect x="50" y="20" width="64" height="82" rx="5" fill="#17505a"/>
      <path d="M52 90h60v9H52Z" fill="#f8f1e0"/>
      <path d="M94 92h8v16l-4-4-4 4Z" fill="#dc3f38"/>
      <rect x="47" y="15" width="67" height="78" rx="5" fill="#24788a"/>
      <path d="M52 15h4v78h-9V20q0-5 5-5Z" fill="#17505a"/>
      <circle cx="85" cy="46" r="20" fill="#f8e6bd"/>
      <path d="M75 41a5 5 0 0 1 10 0q3 3 15 6c-6 2-7 7-14 7s-11-5-11-13Z" fill="#27343a"/>
      <path d="m76 41-7 2m15 10-1 8m5-8 1 8" stroke="#27343a" stroke-width="1.5"/>
      <path d="M69 75h32m-25 8h18" stroke="#f8e6bd" stroke-width="3"/>`,
  },
  daypack: {
    hue: 28,
    shapes: `
      <path d="M70 26c0-15 20-15 20 0" stroke="#7a4527" stroke-width="4"/>
      <rect x="40" y="62" width="80" height="33" rx="7" fill="#b5562a"/>
      <rect x="49" y="25" width="62" height="77" rx="15" fill="#e07b3c"/>
      <rect x="60" y="73" width="40" height="22" rx="5" fill="#c8642f"/>
      <path d="M65 80h30" stroke="#f8dcb4" stroke-width="2"/>
      <path d="M48 39q0-16 17-16h30q17 0 17 16v8q0 12-13 12H61q-13 0-13-12Z" fill="#f09652"/>
      <path d="M65 44v22m30-22v22" stroke="#7a4527" stroke-width="5"/>
      <path d="M61 54h8v7h-8Zm30 0h8v7h-8Z" stroke="#f8dcb4" stroke-width="2"/>
      <path d="m80 31 6 6-6 6-6-6Z" fill="#7a4527"/>`,
  },
  "vacuum-flask": {
    hue: 190,
    shapes: `
      <rect x="56" y="13" width="24" height="16" rx="4" fill="#27343a"/>
      <path d="M50 39q0-13 12-13h12q12 0 12 13Z" fill="#b9c6cc"/>
      <path d="M50 38h36v57q0 7-7 7H57q-7 0-7-7Z" fill="#3478b8"/>
      <path d="M77 38h9v57q0 7-7 7h-2Z" fill="#28619a"/>
      <path d="M50 60h36v19H50Z" fill="#f8f1e0"/>
      <path d="m58 75 7-11 5 7 3-4 5 8Z" fill="#28619a"/>
      <path d="M94 79h27l-2 18q-1 5-6 5h-11q-5 0-6-5Z" fill="#a5b4bb"/>
      <path d="M94 79h27" stroke="#7d8d99" stroke-width="3"/>
      <path d="M103 70c-6-7 5-9 0-17m10 17c-6-7 5-9 0-17" stroke="#8fb4c0" stroke-width="2.5"/>`,
  },
  "ridge-tent": {
    hue: 85,
    shapes: `
      <path d="m126 48-12 30h24Zm0 14-15 30h30Z" fill="#2f6b55"/>
      <path d="m60 32 42 4 32 64H90Z" fill="#4d9152"/>
      <path d="m60 32 36 69H24Z" fill="#7dba62"/>
      <path d="m60 50 17 51H43Z" fill="#27403a"/>
      <path d="M60 50c-2 20-8 32-22 38l5 13q15-20 17-51Z" fill="#f3e3ae"/>
      <path d="M60 33v-9M60 33 14 100" stroke="#8a7a5c" stroke-width="1.5"/>
      <path d="m60 16 14 4.5L60 25Z" fill="#dc3f38"/>`,
  },
  "spotting-scope": {
    hue: 260,
    shapes: `
      <path d="M80 66 58 102m22-36 22 36M80 58v44" stroke="#7d8d99" stroke-width="4"/>
      <rect x="72" y="52" width="16" height="15" rx="4" fill="#27343a"/>
      <path d="m113 39 12-14" stroke="#27343a" stroke-width="11"/>
      <path d="m52 27 40 4h16q11 0 11 11t-11 11H92l-40 4Z" fill="#5d7f72"/>
      <path d="M86 30h9v24h-9Z" fill="#d9a441"/>
      <rect x="33" y="24" width="25" height="36" rx="5" fill="#27343a"/>
      <ellipse cx="36" cy="42" rx="6" ry="15" fill="#7cc3e2" stroke="#27343a" stroke-width="3"/>
      <path d="m64 35 16 1" stroke="#9bb8ac" stroke-width="3"/>`,
  },
  "trail-boots": {
    hue: 130,
    shapes: `
      <path d="M45 17h30v16H45Z" fill="#e9dcc3"/>
      <path d="M41 30h40c0 22 10 30 30 35 13 3 17 11 17 25H38c-3-20 4-34 3-60Z" fill="#a9673a"/>
      <path d="M106 64c16 3 22 9 22 26H98q-2-16 8-26ZM39 64q22 2 23 26H38Z" fill="#854c28"/>
      <rect x="38" y="26" width="45" height="10" rx="5" fill="#5a3620"/>
      <path d="m73 45 10-3m-6 12 10-5m-3 13 8-7m0 12 6-8" stroke="#f2c14e" stroke-width="3"/>
      <path d="M36 90h94v6q0 6-7 6H76l-5-5h-7v5H40q-4 0-4-5Z" fill="#27343a"/>
      <path d="M37 89h92" stroke="#e9c48f" stroke-width="3"/>`,
  },
  "sun-hat": {
    hue: 195,
    shapes: `
      <path d="M60 80c4 28 36 28 40 0" stroke="#7a5a34" stroke-width="2"/>
      <ellipse cx="80" cy="74" rx="57" ry="16" fill="#b8975c"/>
      <ellipse cx="80" cy="71" rx="57" ry="15" fill="#dcc088"/>
      <path d="m51 68 5-29c2-14 46-14 48 0l5 29c-10 11-48 11-58 0Z" fill="#ead3a2"/>
      <path d="M53 56c12 9 42 9 54 0l2 12c-10 11-48 11-58 0Z" fill="#3f7566"/>
      <path d="M99 63c-2-16 6-28 19-32 1 15-6 27-19 32Z" fill="#e07b3c"/>
      <path d="m98 66 14-26" stroke="#f8f1e0" stroke-width="1.5"/>
      <circle cx="80" cy="101" r="3" fill="#7a5a34"/>`,
  },
  "enamel-mug": {
    hue: 345,
    shapes: `
      <path d="M103 56c27-5 27 33 0 30" stroke="#24788a" stroke-width="7"/>
      <path d="M46 45h58v45q0 12-12 12H58q-12 0-12-12Z" fill="#fffdf7"/>
      <path d="M94 45h10v45q0 12-12 12h-5q7-3 7-12Z" fill="#e6e1d5"/>
      <path d="M45 45h60" stroke="#24788a" stroke-width="5"/>
      <circle cx="85" cy="63" r="5" fill="#f2b23e"/>
      <path d="m54 86 14-22 9 13 4-5 10 14Z" fill="#24788a"/>
      <path d="M66 34c-7-8 6-11 0-20m17 20c-7-8 6-11 0-20" stroke="#c49aa4" stroke-width="3"/>`,
  },
  "storm-lantern": {
    hue: 230,
    shapes: `
      <circle cx="80" cy="64" r="40" fill="#ffd772" opacity=".25"/>
      <path d="M64 36c-4-30 36-30 32 0" stroke="#7d8d99" stroke-width="2.5"/>
      <path d="M68 42c-12 14-10 32-2 44h28c8-12 10-30-2-44Z" fill="#ffdf8a"/>
      <path d="M80 54c12 14 9 25 0 25s-12-11 0-25Z" fill="#f59a2f"/>
      <path d="M66 39q-13 1-13 14v24q0 10 9 13m32-51q13 1 13 14v24q0 10-9 13" stroke="#28619a" stroke-width="4"/>
      <path d="m72 27-9 17h34l-9-17ZM63 85h34l6 17H57Z" fill="#3478b8" stroke="#3478b8" stroke-width="2"/>
      <circle cx="80" cy="94" r="3.5" fill="#f8e6bd"/>`,
  },
};

/**
 * @param {HTMLElement} frame
 * @param {string} id
 */
export function drawProduct(frame, id) {
  const { hue, shapes } = illustrations[id];
  frame.style.setProperty("--hue", String(hue));
  frame.innerHTML = `
    <svg viewBox="0 0 160 120" fill="none" aria-hidden="true">
      <ellipse cx="80" cy="103" rx="46" ry="5" fill="#000" opacity=".12"/>${shapes}
    </svg>`;
}
