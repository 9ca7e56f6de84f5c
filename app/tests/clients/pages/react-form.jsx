// A form tool that answers with React's state, so it shows which filled values React noticed.

import { StrictMode, useState } from "react";
import { createRoot } from "react-dom/client";

function Order() {
  const [note, setNote] = useState("");
  const [size, setSize] = useState("small");
  const [gift, setGift] = useState(false);

  function submit(event) {
    event.preventDefault();
    event.nativeEvent.respondWith({ note, size, gift });
  }

  return (
    <form toolname="order" tooldescription="Places an order" toolautosubmit="" onSubmit={submit}>
      <input name="note" value={note} onChange={({ target }) => setNote(target.value)} />
      <select name="size" value={size} onChange={({ target }) => setSize(target.value)}>
        <option>small</option>
        <option>large</option>
      </select>
      <input
        name="gift"
        type="checkbox"
        checked={gift}
        onChange={({ target }) => setGift(target.checked)}
      />
      <button>Order</button>
    </form>
  );
}

createRoot(document.querySelector("main")).render(
  <StrictMode>
    <Order />
  </StrictMode>,
);
