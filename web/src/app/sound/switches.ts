import { byId, keysAreTaken } from "../dom";
import { speaker } from "./speaker";
import { CUES } from "./tones";

/** Starts the sound at the first gesture, works the mute buttons and M, and makes the menus' buttons click. */
export function wireSound(): void {
  // Safari takes only the end of a touch as a gesture.
  for (const type of ["pointerup", "touchend", "keydown"]) addEventListener(type, () => speaker.wake(), true);
  addEventListener("click", ({ target }) => {
    const control = target instanceof Element && target.closest("button, input[type=radio]");
    if (control && !control.closest("#controls")) speaker.play(CUES.press);
  });
  addEventListener("keydown", ({ key, repeat, ctrlKey, metaKey }) => {
    if (key.toLowerCase() === "m" && !repeat && !ctrlKey && !metaKey && !keysAreTaken()) speaker.toggleMute();
  });

  byId("options").after(muteButton("pane"));
  byId("menu-corner").prepend(muteButton());
}

function muteButton(...classes: string[]): HTMLElement {
  const { content } = byId("mute", HTMLTemplateElement);
  const button = document.importNode(content, true).firstElementChild as HTMLElement;
  button.classList.add(...classes);
  const show = () => (button.ariaPressed = String(speaker.muted));
  speaker.changed.listen(show);
  show();
  button.addEventListener("click", ({ detail: clicks }) => {
    speaker.toggleMute();
    // Left with the focus, it would take the Enter that is meant for the chat.
    if (clicks > 0) button.blur();
  });
  return button;
}
