// Shows the desk chief which passages a submission uses.

import { highlight } from "./marks.js";

const { passages, evidence } = JSON.parse(document.getElementById("passages").textContent);
highlight(document.querySelector("article"), passages, evidence);
