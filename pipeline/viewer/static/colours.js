// The overlays' colours. All overlays can be on at once, so no two meanings in one level share a colour.

export const COLOURS = {
  mint: "#4dffd0",
  white: "#ffffff",
  magenta: "#ff3dc8",
  blue: "#3366ff",
  yellow: "#ffee22",
  lavender: "#c2a6ff",
  orange: "#ff9411",
  red: "#ff2222",
  green: "#17a82f",
  cyan: "#22c4ff",
  pink: "#ffb3a7",
  purple: "#8a14c8",
  brown: "#8c4a14",
  lime: "#66ff22",
  teal: "#00787d",
};
