// Written in old JavaScript, so that a browser too old for the rest can still say so.
(function () {
  function say(text) {
    document.getElementById("message").textContent = text;
  }
  var recent = window.WebAssembly && window.DecompressionStream && window.AbortSignal && AbortSignal.timeout && window.HTMLDialogElement;
  if (window.isSecureContext === false) {
    say("rfyd needs a secure address. Open it at one that starts with https://.");
  } else if (!recent) {
    say("This browser is too old for rfyd. It needs Safari 16.4, Firefox 121 or Chrome 112, or a newer one.");
  } else {
    var script = document.createElement("script");
    script.type = "module";
    script.src = "shell/main.js";
    script.onerror = function () {
      say("rfyd did not load. Check the connection, then reload.");
    };
    document.body.appendChild(script);
  }
})();
