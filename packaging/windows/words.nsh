; The installer's own sentences. The translations are model-written.

!macro Words NAME ENGLISH SIMPLIFIED TRADITIONAL
  LangString ${NAME} ${LANG_ENGLISH} "${ENGLISH}"
  LangString ${NAME} ${LANG_SIMPCHINESE} "${SIMPLIFIED}"
  LangString ${NAME} ${LANG_TRADCHINESE} "${TRADITIONAL}"
!macroend

!insertmacro Words Summary \
  "Learn machine learning by touching it" "动手学习机器学习" "動手學習機器學習"
!insertmacro Words Scene "ML Studio scene" "ML Studio 场景" "ML Studio 場景"
!insertmacro Words Welcome \
  "Learn machine learning by touching it.$\n$\nML Studio is installed for you alone. It needs no \
   administrator and no network.$\n$\nAn earlier version is replaced. Your work and settings stay." \
  "动手学习机器学习。$\n$\nML Studio 只为当前用户安装，无需管理员权限，也无需联网。$\n$\n\
   旧版本将被替换，你的文件和设置会保留。" \
  "動手學習機器學習。$\n$\nML Studio 只為目前的使用者安裝，不需要管理員權限，也不需要網路。$\n$\n\
   舊版本將被取代，你的檔案和設定會保留。"
!insertmacro Words Farewell \
  "ML Studio will be removed. Your work, settings and lesson progress stay." \
  "即将卸载 ML Studio。你的文件、设置和课程进度会保留。" \
  "即將解除安裝 ML Studio。你的檔案、設定和課程進度會保留。"
!insertmacro Words Replacing \
  "Removing the earlier version…" "正在移除旧版本…" "正在移除舊版本…"
!insertmacro Words InUse \
  "ML Studio is still open. Close it, then try again." \
  "ML Studio 仍在运行。请先关闭它，然后重试。" \
  "ML Studio 仍在執行。請先關閉它，然後重試。"
!insertmacro Words Taken \
  "That folder holds another program. Start again and choose a different folder." \
  "该文件夹中已有其他程序。请重新运行安装程序，选择另一个文件夹。" \
  "該資料夾中已有其他程式。請重新執行安裝程式，選擇另一個資料夾。"
!insertmacro Words NotWritable \
  "You cannot write to that folder. Start again and choose a folder of your own." \
  "无法写入该文件夹。请重新运行安装程序，选择你自己的文件夹。" \
  "無法寫入該資料夾。請重新執行安裝程式，選擇你自己的資料夾。"
!insertmacro Words TooOld \
  "ML Studio needs 64-bit Windows 10 (version 1809) or later." \
  "ML Studio 需要 64 位 Windows 10（1809 版）或更高版本。" \
  "ML Studio 需要 64 位元 Windows 10（1809 版）或更新版本。"
