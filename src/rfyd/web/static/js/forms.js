// Reading a form.

import { $, $$ } from "./dom.js";
import { withPictures } from "./picture-markdown.js";

/** A name that ends in [] is always a list, and one that ends in + holds the pictures of that field. With data-changed, only what the player changed is sent. */
export function fieldsOf(form, submitter) {
  const fields = {};
  if (!form) return fields;
  for (const [name, value] of new FormData(form, submitter?.form === form && submitter.type === "submit" ? submitter : null)) {
    if (value instanceof File || ("changed" in form.dataset && isUnchanged(form.elements.namedItem(name)))) continue;
    if (name.endsWith("+")) continue;
    if (name.endsWith("[]")) (fields[name.slice(0, -2)] ??= []).push(value);
    else if (value || !fields[name]) fields[name] = value;
  }
  for (const pictures of $$("[name$='+']", form)) {
    const name = pictures.name.slice(0, -1);
    if (name in fields || !isUnchanged(pictures)) fields[name] = withPictures(form.elements.namedItem(name).value, pictures.value);
  }
  return fields;
}

function isUnchanged(control) {
  if (control.type === "hidden" || control instanceof RadioNodeList) return false;
  return control.matches("select") ? control.selectedOptions[0].defaultSelected : control.value === control.defaultValue;
}

/** The chosen file, with the form's other fields in the URL. Null while there is none. */
export function uploadOf(form, url) {
  const [file] = $("input[type=file]", form).files;
  return file ? [`${url}?${new URLSearchParams({ ...fieldsOf(form), file: file.name })}`, file] : null;
}
