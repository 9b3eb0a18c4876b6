// Getting a picture from a file into the campaign.

import { base } from "./dom.js";
import { post } from "./server.js";

const LONGEST_SIDE = 2400; // pixels: enough for the lettering on a map
const LARGEST_PNG = 1_500_000; // bytes: above this, one with nothing see-through is smaller as a JPEG
const MOST_PIXELS = 250_000_000; // a browser stalls on more, and a small PNG can hold far more
const QUALITY = 0.86;
const REDRAWN = { jpeg: /^\xff\xd8\xff/, png: /^\x89PNG/, webp: /^RIFF.{4}WEBP/s };

const encode = (canvas, type) => new Promise((resolve) => canvas.toBlob(resolve, type, QUALITY));

function isOpaque(canvas) {
  const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
  for (let at = 3; at < data.length; at += 4) if (data[at] < 255) return false;
  return true;
}

/** Drawing it afresh turns it upright, and leaves behind where and when it was taken. */
async function redrawn(file, kind) {
  const bitmap = await createImageBitmap(file).catch(() => {
    throw new Error("That picture cannot be read. Its file may be damaged or cut short.");
  });
  const scale = Math.min(1, LONGEST_SIDE / Math.max(bitmap.width, bitmap.height));
  const [width, height] = [bitmap.width, bitmap.height].map((side) => Math.max(1, Math.round(side * scale)));
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  Object.assign(canvas.getContext("2d"), { imageSmoothingQuality: "high" }).drawImage(bitmap, 0, 0, width, height);
  bitmap.close();
  const exact = kind !== "jpeg" && (await encode(canvas, "image/png"));
  return exact && (exact.size <= LARGEST_PNG || !isOpaque(canvas)) ? exact : encode(canvas, "image/jpeg");
}

/** The stored picture's hash. A GIF goes as it is, so that it still moves; so does anything else, for rfyd to refuse. */
export async function storePicture(file, campaign = base) {
  const header = new DataView(await file.slice(0, 24).arrayBuffer());
  const start = String.fromCharCode(...new Uint8Array(header.buffer));
  const isVast = REDRAWN.png.test(start) && header.byteLength === 24 && header.getUint32(16) * header.getUint32(20) > MOST_PIXELS;
  const kind = !isVast && Object.keys(REDRAWN).find((each) => REDRAWN[each].test(start));
  // A picture is named by its bytes, so sending it twice does no harm and needs no receipt.
  const reply = await post(`${campaign}/pictures`, kind ? await redrawn(file, kind) : file);
  if (!reply?.ok) throw new Error(reply?.error ?? "The picture was not added: rfyd did not answer. Check that it is running.");
  return reply.picture;
}
