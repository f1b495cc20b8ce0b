// Gets rid of the heaviest parcels first, however far they go.
import { bot } from "ludus";

bot((/** @type {{ parcels: { weight: number }[] }} */ { parcels }) => ({
  route: [...parcels.keys()].sort((a, b) => parcels[b].weight - parcels[a].weight),
}));
