// An independent rater's page, with the desk's keys for ratings.

import { Ratings } from "../desk/ratings.js";
import { isPlain } from "../keys.js";

const form = document.getElementById("sheet");
const ratings = new Ratings(form, form.querySelector("button"));

addEventListener("keydown", (event) => {
  if (isPlain(event) && !event.repeat && ratings.handle(event)) event.preventDefault();
});
// The next article comes under the same address, and must not inherit these ratings.
form.addEventListener("submit", () => history.replaceState(null, ""));
ratings.begin();
