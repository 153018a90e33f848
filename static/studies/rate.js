// An independent rater's page, with the desk's keys for ratings.

import { Ratings } from "../desk/ratings.js";
import { hasModifier } from "../keys.js";

const form = document.getElementById("sheet");
const ratings = new Ratings(form, form.querySelector("button"));

addEventListener("keydown", (event) => {
  if (!hasModifier(event) && !event.repeat && ratings.handleKey(event)) event.preventDefault();
});
// The next article comes under the same address, and must not inherit these ratings.
form.addEventListener("submit", () => history.replaceState(null, ""));
ratings.begin();
