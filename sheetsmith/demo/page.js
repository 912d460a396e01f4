// Makes SimCord's page behave as Discord does in a few ways. This runs at the end of SimCord's app.js,
// and uses its `ui`, `state`, `selections`, `actions`, `commandPicker`, `dispatch` and `localRender`.
{
  // Sending a line empties the box at once, and the line waits until the page is free. SimCord would keep it
  // in the box until it is answered, and ignore an Enter pressed meanwhile.
  const waiting = [];
  const sendWaiting = () => {
    if (state.closed) return;
    // No draft has this version, so SimCord leaves alone what has been typed since.
    if (!actions.admissionBlocked()) actions.dispatch(...waiting.shift(), { draftVersion: -1 });
    if (waiting.length) setTimeout(sendWaiting, 50);
  };
  const dispatchAtOnce = dispatch;
  dispatch = (kind, body, metadata) => {
    const isBareCommand = kind === "run_command" && !Object.keys(body.options).length;
    if (!isBareCommand && (kind !== "send_message" || body.reply_to_id)) return dispatchAtOnce(kind, body, metadata);
    commandPicker.exit();
    ui.composer.value = "";
    ui.composer.dispatchEvent(new Event("input"));
    if (waiting.push([kind, body]) === 1) sendWaiting();
  };

  // Enter runs a command that needs no option. To add an option, click it, or choose it with the arrows.
  let choosing = false;
  document.addEventListener("keydown", (event) => {
    const chosen = choosing;
    choosing = event.key.startsWith("Arrow");
    if (event.key !== "Enter" || event.shiftKey || event.isComposing || chosen) return;
    if (event.target === ui.composer) {
      const typed = ui.composer.value.trim().toLowerCase();
      const listed = [...document.querySelectorAll(".command-entry-title strong")];
      const title = listed.find((each) => each.textContent === typed);
      if (!title) return;
      title.click();
    } else if (!event.target.matches(".command-chip")) return;
    event.preventDefault();
    event.stopPropagation();
    const justPicked = event.target === ui.composer;
    if (justPicked && document.querySelector(".command-pill")) return;
    if (justPicked && state.pendingAction) commandPicker.exit(); // The picker would refuse, so it goes as a line.
    ui.composerForm.requestSubmit();
  }, true);

  // An empty option offers its choices at once. SimCord asks for them only after a key.
  document.addEventListener("focusin", ({ target }) => {
    if (target.matches(".command-option-input[role=combobox]") && !target.value) target.dispatchEvent(new Event("input"));
  });

  // The caret returns to the box once the command has run.
  let typing = false;
  document.addEventListener("focusin", (event) => { typing = ui.composerForm.contains(event.target); });
  const resumeTyping = () => {
    if (typing && document.activeElement === document.body) ui.composer.focus();
  };

  // A menu shows what the bot last drew, and not what was last picked in it.
  let answered = null;
  const forgetPicks = () => {
    if (state.lastAction?.requestId === answered || state.pendingAction || state.dropdown || state.modalHandle) return;
    answered = state.lastAction?.requestId;
    if (!Object.values(selections.report()).length) return;
    selections.reset();
    selections.observe(state.snapshot);
    localRender(true);
  };

  // New messages come into view: the start of the first, if they do not all fit.
  let newest = 0n;
  let viewer = null;
  const showNews = () => {
    const messages = [...ui.messageList.querySelectorAll(".channel-message")];
    if (viewer !== state.viewerId && messages.length) newest = BigInt(messages.at(-1).dataset.messageId) - 1n;
    viewer = state.viewerId;
    const news = messages.filter((each) => BigInt(each.dataset.messageId) > newest);
    if (!news.length) return;
    newest = BigInt(news.at(-1).dataset.messageId);
    ui.timeline.scrollTop += news[0].getBoundingClientRect().top - ui.timeline.getBoundingClientRect().top;
    ui.timeline.dispatchEvent(new Event("scroll")); // Or the next render returns to the old place.
    ui.newMessages.hidden = true;
  };

  new MutationObserver(() => {
    if (ui.app.getAttribute("aria-busy") !== "false" || !state.snapshot) return;
    resumeTyping();
    showNews();
    forgetPicks();
  }).observe(ui.app, { attributeFilter: ["aria-busy"] });
}
