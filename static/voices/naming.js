import { api, attempt, visit } from "../design/api.js";
import { on } from "../design/page.js";
import { pickSpeaker } from "../speakers/picker.js";

on("click", "[data-name-voice]", (button) =>
  attempt(button, async () => {
    const choice = await pickSpeaker("Whose voice is this?", { orNew: true });
    if (!choice) return;
    const body = choice.id ? { speaker_id: choice.id } : { name: choice.name };
    const speaker = await api(`POST /voices/${button.dataset.nameVoice}/name`, body);
    visit(`/speakers/${speaker.id}`, `Every show is being searched for ${speaker.name}.`);
  }),
);
