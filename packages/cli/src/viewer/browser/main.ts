import type { ViewerData } from "../data";
import { readGraph } from "./graph";
import { listenToKeys } from "./keys";
import { Page } from "./page";

const data = JSON.parse(document.getElementById("data")?.textContent ?? "") as ViewerData;
listenToKeys(new Page(readGraph(data), data.allEdges));
